"""Where a job's workers come from. To add a platform, write a module that fits `base.Platform` and name it in
`registry.PLATFORMS`."""
