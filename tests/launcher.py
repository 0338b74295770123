"""How the tests start MPI ranks."""

import os

MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none"]
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^tcp,openib,ofi,uct",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Open MPI leaks, in plug-ins that a suppression could not name.
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",
}


def as_ranks(count):
    """The words that go before the program's."""
    return ["env", *(f"{name}={value}" for name, value in MPI.items()), *MPIRUN, "-n", str(count)]
