#include "cli/serve.h"

#include "common/error.h"
#include "common/placement.h"
#include "common/text.h"
#include "common/wire.h"

namespace torchrun {

void ServeSocket(int socket, const std::string& library_path) {
  std::unique_ptr<Connection> runner;
  int version = 1;
  while (const auto request = Receive(socket)) {
    std::vector<std::string> options = Split(request->text, '\0');
    const std::string command = options.front();
    options = {options.begin() + 1, options.end() - 1};
    const std::string first = options.empty() ? "" : options[0];
    const Inputs inputs{request->body->values, request->body->count};
    if (command == kGreeting) {
      version = std::min<int64_t>(kWireVersion, ParseInteger(Split(first, '=').back()).value_or(1));
      Send(socket, TORCHRUN_OK, std::to_string(version), {});
      continue;
    }
    try {
      if (!runner) {
        Settings settings;
        settings.SetAll(options);
        PrepareProcess(settings);
        options.push_back(kPlacedOption);
        runner = OpenLibrary(library_path);
      }
      const Reply reply = command == "open"   ? runner->Open(options)
                          : command == "call" ? runner->Run(first, inputs)
                                              : runner->Request(command, options, inputs);
      Send(socket, TORCHRUN_OK, reply->text, {reply->values, reply->count});
    } catch (const Error& error) {
      Send(socket, error.status(), (version > 1 ? error.code() + '\0' : "") + error.what(), {});
    }
  }
}

}  // namespace torchrun
