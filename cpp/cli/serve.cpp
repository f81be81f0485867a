#include "cli/serve.h"

#include "base/error.h"
#include "base/machine/placement.h"
#include "base/text.h"
#include "client/wire.h"

namespace torchrun {

void Serve(int requests, int replies, const std::string& sdk) {
  std::unique_ptr<Connection> runner;
  while (const auto request = Receive(requests)) {
    std::vector<std::string> options = Split(request->text, '\0');
    const std::string command = options.front();
    options = {options.begin() + 1, options.end() - 1};
    const std::string method = options.empty() ? "" : options[0];
    const Inputs inputs{request->body->values, request->body->count};
    try {
      if (!runner) {
        Settings settings;
        settings.SetAll(options);
        PrepareProcess(settings);
        options.push_back(kPlacedOption);
        runner = OpenLibrary(sdk);
      }
      const Reply reply = command == "open"   ? runner->Open(options)
                          : command == "call" ? runner->Run(method, inputs)
                                              : runner->Request(command, options, inputs);
      Send(replies, TORCHRUN_OK, reply->text, {reply->values, reply->count});
    } catch (const Error& error) {
      Send(replies, error.status(), error.code() + '\0' + error.what(), {});
    }
  }
}

}  // namespace torchrun
