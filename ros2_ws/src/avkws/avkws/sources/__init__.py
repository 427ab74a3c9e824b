"""Where sound and pictures come from: files, bags and devices."""

NO_DEVICE = "none"
