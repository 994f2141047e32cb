#!/bin/sh
# usage: deb.sh FOLDER VERSION
# Packs the files installed under FOLDER/debian/linelight into a package beside FOLDER.
set -eu
umask 022

folder=$1 version=$2
root=debian/linelight
architecture=$(dpkg --print-architecture)
package=linelight_${version}_$architecture.deb

install -D -m 644 LICENSE "$folder/$root/usr/share/doc/linelight/copyright"
cd "$folder"
strip --remove-section=.comment "$root/usr/bin/linelight"
gzip -9n "$root/usr/share/man/man1/linelight.1"

mkdir "$root/DEBIAN"
# dpkg-shlibdeps runs only in what looks like a source package.
printf 'Source: linelight\n\nPackage: linelight\nArchitecture: any\n' >debian/control
depends=$(dpkg-shlibdeps -O "$root/usr/bin/linelight")

cat >"$root/DEBIAN/control" <<END
Package: linelight
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The linelight authors}
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Recommends: valgrind, strace, make
Suggests: linux-perf | linux-tools-generic, binutils, graphviz
Section: devel
Priority: optional
Description: profiler output beside the source
 linelight reads what gprof, callgrind, cachegrind and perf wrote, and turns it
 into annotated listings, reports, comparisons and archives.
END
(cd "$root" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)
chmod -R u=rwX,go=rX "$root"
dpkg-deb --root-owner-group --build "$root" "../$package" >/dev/null
echo "Wrote $(dirname "$folder")/$package"
