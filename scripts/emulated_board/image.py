"""The guest: Debian's arm64 kernel and Python, BusyBox and dropbear. It needs no root to build."""

import compileall
import py_compile
import shutil
import sys
import zipfile
from functools import partial
from pathlib import Path

from scripts.emulated_board.cache import built, call
from scripts.emulated_board.wheels import all_wheels

PASSWORD = "emulated-root"
_HERE = Path(__file__).parent
_PACKAGES = ("busybox-static", "dropbear-bin", "python3", "libstdc++6", "libgomp1")
_MODULES = (
    *("virtio_mmio", "virtio_blk", "failover", "net_failover", "virtio_net"),
    *("crc16", "mbcache", "jbd2", "crc32c_generic", "ext4", "reed_solomon"),
)
# Like a minimal image, it has no base64, sha256sum, timeout, od or hexdump.
_APPLETS = (
    "sh ash cat chmod cut df dmesg echo getty grep head hostname ifconfig kill ln login ls md5sum "
    "mkdir mkswap mount mv poweroff printf ps reboot rm rmdir sed sleep stty swapoff swapon sync tail tr "
    "umount uname dd"
)
_FILES = {
    "etc/group": "root:x:0:\n",
    "etc/shells": "/bin/sh\n",
    "etc/os-release": 'PRETTY_NAME="edgectx emulated board"\n',
    "etc/inittab": "::sysinit:/etc/rc\nttyAMA0::respawn:/bin/getty -L 115200 ttyAMA0 vt100\n",
}


def _download(folder: Path) -> None:
    """With lists of its own, so that the host's apt set-up stays as it is."""
    for name in ("lists/partial", "archives/partial"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    settings = {"APT::Architecture": "arm64", "APT::Architectures": "arm64", "Debug::NoLocking": "1"}
    settings |= {
        "Dir::State::lists": f"{folder}/lists",
        "Dir::State::status": f"{folder}/status",
        "Dir::Cache": f"{folder}",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    call("apt-get", *options, "update")
    call("apt-get", *options, "install", "-y", "--download-only", "--no-install-recommends", *_PACKAGES)
    kernel = call("apt-cache", *options, "depends", "linux-image-arm64").split()[2].decode()
    call("apt-get", *options, "download", kernel, cwd=folder)
    call("dpkg-deb", "-x", next(folder.glob("linux-image*.deb")), folder / "kernel")
    for package in folder.glob("archives/*.deb"):
        call("dpkg-deb", "-x", package, folder / "root")
    next(folder.glob("kernel/boot/vmlinuz*")).rename(folder / "vmlinuz")
    (folder / "modules").mkdir()
    for name in (*_MODULES, "ramoops"):
        next(folder.glob(f"kernel/**/{name}.ko")).rename(folder / "modules" / f"{name}.ko")
    for name in ("kernel", "lists", "archives"):
        shutil.rmtree(folder / name)


def _write_initramfs(debian: Path, folder: Path) -> None:
    tree = folder / "initramfs"
    for name in ("bin", "dev", "proc", "root", "modules"):
        (tree / name).mkdir(parents=True)
    shutil.copy(debian / "root/bin/busybox", tree / "bin")
    shutil.copy(_HERE / "initramfs-init", tree / "init")
    shutil.copy(debian / "modules/ramoops.ko", tree)
    for order, name in enumerate(_MODULES):
        shutil.copy(debian / "modules" / f"{name}.ko", tree / "modules" / f"{order:02}.ko")
    names = "\n".join(sorted(str(path.relative_to(tree)) for path in tree.rglob("*")))
    (folder / "initrd").write_bytes(call("cpio", "-o", "-Hnewc", "-R0:0", cwd=tree, stdin=names.encode()))
    shutil.rmtree(tree)


def _write_image(debian: Path, wheels: Path | None, folder: Path) -> None:
    _write_initramfs(debian, folder)
    shutil.copy(debian / "vmlinuz", folder)
    root = shutil.copytree(debian / "root", folder / "root", symlinks=True)
    for name in ("dev", "proc", "sys", "tmp", "root", "var/run", "etc/dropbear"):
        (root / name).mkdir(parents=True, exist_ok=True)
    for applet in _APPLETS.split():
        (root / "bin" / applet).symlink_to("busybox")
    hashed = call("openssl", "passwd", "-1", PASSWORD).decode().strip()
    for name, text in (_FILES | {"etc/passwd": f"root:{hashed}:0:0::/root:/bin/sh\n"}).items():
        (root / name).write_text(text)
    shutil.copy(_HERE / "rc", root / "etc")
    for wheel in wheels.glob("*.whl") if wheels else ():
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(root / "usr/lib/python3/dist-packages")
    # The guest would take minutes over this. Another Python's bytecode is of no use to it.
    if sys.version_info[:2] == (3, 11):
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compileall.compile_dir(
            root / "usr/lib", quiet=2, workers=0, stripdir=root, invalidation_mode=unchecked
        )
    call("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk", "1G")
    shutil.rmtree(root)


def image(with_engine: bool) -> Path:
    """The folder with vmlinuz, initrd and disk."""
    debian = built("packages", (_PACKAGES, _MODULES), _download, "a minute")
    wheels = all_wheels() if with_engine else None
    recipe = (debian, wheels, [(_HERE / name).read_text() for name in ("image.py", "rc", "initramfs-init")])
    return built("image", recipe, partial(_write_image, debian, wheels), "a minute")
