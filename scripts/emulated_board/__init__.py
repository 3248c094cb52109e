"""An aarch64 board in QEMU, with the real engine: for trying edgectx with no hardware, and for its tests."""
