# Only compiled code calls this module; see capi.pxd.
