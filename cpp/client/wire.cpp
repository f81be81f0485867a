#include "client/wire.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace torchrun {
namespace {

struct MessageHeader {
  int64_t status, text_bytes, value_count;
};

template <typename Transfer>
bool TransferAll(size_t size, Transfer transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t moved = transfer(done);
    if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
    if (moved > 0) done += moved;
  }
  return true;
}

bool SendBytes(int socket, const void* data, size_t size) {
  return TransferAll(size, [&](size_t done) {
    const char* rest = static_cast<const char*>(data) + done;
    const ssize_t sent = send(socket, rest, size - done, MSG_NOSIGNAL);
    return sent < 0 && errno == ENOTSOCK ? write(socket, rest, size - done) : sent;  // sshd gives a pipe
  });
}

bool ReceiveBytes(int socket, void* data, size_t size) {
  return TransferAll(size, [&](size_t done) { return read(socket, static_cast<char*>(data) + done, size - done); });
}

size_t ShapeBytes(const torchrun_value& value) {
  return value.kind == TORCHRUN_TENSOR ? value.count * sizeof(int64_t) : 0;
}

}  // namespace

bool Send(int socket, int status, const std::string& text, Inputs values) {
  const MessageHeader header{status, static_cast<int64_t>(text.size()), values.count};
  bool sent = SendBytes(socket, &header, sizeof header) && SendBytes(socket, text.data(), text.size());
  for (int64_t i = 0; sent && i < values.count; ++i) {
    const torchrun_value& value = values.values[i];
    sent = SendBytes(socket, &value, sizeof value) && SendBytes(socket, value.shape, ShapeBytes(value)) &&
           SendBytes(socket, value.data, DataBytes(value));
  }
  return sent;
}

std::unique_ptr<Message> Receive(int socket) {
  MessageHeader header;
  if (!ReceiveBytes(socket, &header, sizeof header)) return nullptr;
  auto message = std::make_unique<Message>(Message{std::string(header.text_bytes, '\0'), std::make_shared<Result>()});
  if (!ReceiveBytes(socket, message->text.data(), message->text.size())) return nullptr;
  Result& body = *message->body;
  body.SetText(static_cast<int>(header.status), message->text);
  for (int64_t i = 0; i < header.value_count; ++i) {
    torchrun_value value;
    if (!ReceiveBytes(socket, &value, sizeof value)) return nullptr;
    void* shape = body.Allocate(ShapeBytes(value));
    if (!ReceiveBytes(socket, shape, ShapeBytes(value))) return nullptr;
    value.shape = static_cast<int64_t*>(shape);
    value.data = body.Allocate(DataBytes(value));
    if (!ReceiveBytes(socket, value.data, DataBytes(value))) return nullptr;
    body.Add(value);
  }
  return message;
}

}  // namespace torchrun
