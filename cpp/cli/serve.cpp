#include "cli/serve.h"

#include "cli/placement.h"
#include "common/error.h"
#include "common/text.h"
#include "common/wire.h"

namespace torchrun {

void ServeSocket(int socket, const std::string& library_path) {
  std::unique_ptr<Connection> runner;
  while (const auto request = Receive(socket)) {
    std::vector<std::string> options = Split(request->text, '\0');
    const std::string command = options.front();
    options = {options.begin() + 1, options.end() - 1};
    const Inputs inputs{request->body->values, request->body->count};
    try {
      if (!runner) {
        Settings settings;
        settings.SetAll(options);
        ApplyPlacement(settings);
        runner = OpenLibrary(library_path);
      }
      const Reply reply = command == "open"   ? runner->Open(options)
                          : command == "call" ? runner->Run(inputs)
                                              : runner->Request(command, options, inputs);
      Send(socket, TORCHRUN_OK, reply->text, {reply->values, reply->count});
    } catch (const Error& error) {
      Send(socket, error.status(), error.what(), {});
    }
  }
}

}  // namespace torchrun
