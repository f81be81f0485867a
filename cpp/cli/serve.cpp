#include "cli/serve.h"

#include <map>

#include "base/error.h"
#include "base/machine/placement.h"
#include "base/text.h"
#include "client/wire.h"

namespace torchrun {

void Serve(int requests, int replies, const std::string& sdk) {
  std::map<int, std::unique_ptr<Connection>> runners;
  int last_fork = 0;
  while (const auto request = Receive(requests)) {
    std::vector<std::string> options = Split(request->text, '\0');
    const std::string command = options.front();
    options = {options.begin() + 1, options.end() - 1};
    const std::string method = options.empty() ? "" : options[0];
    const Inputs inputs{request->body->values, request->body->count};
    std::unique_ptr<Connection>& runner = runners[request->body->status];
    try {
      if (!runner) {
        Settings settings;
        settings.SetAll(options);
        PrepareProcess(settings);
        options.push_back(kPlacedOption);
        runner = OpenLibrary(sdk);
      }
      std::string text;
      Reply reply;
      if (command == "fork") {
        runners[++last_fork] = runner->Fork();
        text = std::to_string(last_fork);
      } else if (command == "drop") {
        for (const std::string& number : options) runners.erase(std::stoi(number));
      } else if (command == "reset") {
        runner->Reset();
      } else {
        reply = command == "open"   ? runner->Open(options)
                : command == "call" ? runner->Run(method, inputs)
                                    : runner->Request(command, options, inputs);
        text = reply->text;
      }
      Send(replies, TORCHRUN_OK, text, reply ? Inputs{reply->values, reply->count} : Inputs{});
    } catch (const Error& error) {
      Send(replies, error.status(), error.code() + '\0' + error.what(), {});
    }
  }
}

}  // namespace torchrun
