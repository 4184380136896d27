"""The fields of MATLAB's networks and training records that pyref has."""

TRAIN_PARAMETERS = (
    "epochs",
    "goal",
    "time",
    "min_grad",
    "max_fail",
    "mu",
    "mu_dec",
    "mu_inc",
    "mu_max",
)
SETS = ("train", "val", "test")
RECORD_SERIES = ("perf", "vperf", "tperf", "mu", "gradient", "val_fail")
RECORD_NUMBERS = ("best_epoch", "num_epochs", "best_perf", "best_vperf", "best_tperf")
