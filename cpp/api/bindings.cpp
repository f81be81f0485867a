#include "api/bindings.h"

#include <dlfcn.h>
#include <link.h>

#include "base/text.h"

namespace torchrun {
namespace {

// dladdr would also search the library's symbols, which takes long.
std::string FileAt(uintptr_t address) {
  std::pair<uintptr_t, std::string> search{address, ""};
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* data) {
        auto& [wanted, found] = *static_cast<decltype(search)*>(data);
        for (int i = 0; i < library->dlpi_phnum; ++i) {
          const auto& segment = library->dlpi_phdr[i];
          if (segment.p_type == PT_LOAD && wanted - library->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
            found = Split(library->dlpi_name, '/').back();
            return 1;
          }
        }
        return 0;
      },
      &search);
  return search.second;
}

}  // namespace

std::map<std::string, std::string> BoundImports(const std::string& library) {
  link_map* map = nullptr;
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) return {};
  std::map<int64_t, uintptr_t> dynamic;  // glibc has already made these addresses absolute
  for (const ElfW(Dyn)* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) dynamic[entry->d_tag] = entry->d_un.d_ptr;
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(dynamic[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(dynamic[DT_STRTAB]);

  std::map<std::string, std::string> bound;
  // From 2.15, libtorch is compiled with -fno-plt. Its calls are then in the second table, and are bound at load.
  for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    const auto* calls = reinterpret_cast<const ElfW(Rela)*>(dynamic[table]);
    for (size_t i = 0; i < dynamic[size] / sizeof *calls; ++i) {
      const ElfW(Sym) & symbol = symbols[ELF64_R_SYM(calls[i].r_info)];
      const auto type = ELF64_R_TYPE(calls[i].r_info);
      if (symbol.st_shndx != SHN_UNDEF) continue;
      if (table == DT_RELA && type != R_AARCH64_GLOB_DAT && type != R_X86_64_GLOB_DAT) continue;
      // Until its first call, a lazy import points back into the library itself.
      const std::string file = FileAt(*reinterpret_cast<const uintptr_t*>(map->l_addr + calls[i].r_offset));
      if (!file.empty() && file != library) bound[names + symbol.st_name] = file;
    }
  }
  return bound;
}

std::string Definer(const std::string& library, const std::string& symbol) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return handle ? FileAt(reinterpret_cast<uintptr_t>(dlsym(handle, symbol.c_str()))) : "";
}

}  // namespace torchrun
