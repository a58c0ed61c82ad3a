/* Stands in for NVIDIA's library: two GPUs, both used by the process whose id is in $GPU_USER. */
#include <stdio.h>
#include <stdlib.h>

typedef struct { unsigned pid; unsigned long long memory; } Process;
typedef struct { unsigned pid; unsigned long long time; unsigned sm, memory, encoder, decoder; } Sample;

static unsigned user(void) {
    unsigned pid = 0;
    FILE *file = fopen(getenv("GPU_USER"), "r");
    if (file) {
        if (fscanf(file, "%u", &pid) != 1) pid = 0;
        fclose(file);
    }
    return pid;
}

int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) { *device = user; return 0; }

int nvmlDeviceGetComputeRunningProcesses(void *device, unsigned *count, Process *found) {
    found[0] = (Process){1, 7};
    found[1] = (Process){user(), 3ULL << 30};
    *count = 2;
    return 0;
}

int nvmlDeviceGetProcessUtilization(void *device, Sample *found, unsigned *count, unsigned long long since) {
    found[0] = (Sample){1, since, 99};
    found[1] = (Sample){user(), since, 40};
    *count = 2;
    return 0;
}
