// The threads that help a calling thread with its loops.
//
// The caller works too, and takes whatever its helpers have not begun. So it never waits for a thread that is asleep or
// has lost its core, and a fast core does more than a slow one. OpenMP and pthreadpool end each loop at a barrier.
#pragma once

#include <cstdint>

namespace torchrun::kernels {

using Task = void (*)(const void* work, int64_t number, int worker);

// Runs the tasks from 0 to count - 1, with `worker` below `threads`. A task must neither throw nor call this.
// Each calling thread has helpers of its own. They end when it does, or once it has been idle for a second.
void RunTasks(int threads, int64_t count, Task task, const void* work);

// Calls member(team, 0) on this thread and member(team, i) on up to threads - 1 new ones, and waits for all.
using StartThreads = void (*)(int threads, void (*member)(void* team, int number), void* team);

// For the helpers that start from now on. By default they are ordinary threads.
void StartHelpersWith(StartThreads start);

}  // namespace torchrun::kernels
