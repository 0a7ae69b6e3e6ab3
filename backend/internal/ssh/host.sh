# Finds or receives flopdeck on a host, and becomes its keeper. The other side of the talk is in login.go.
# It must suit dash, bash, busybox and the tools of macOS.

exec 2>&1 # one stream keeps errors in order with what is said

say() { printf '\nflopdeck-says %s\n' "$*"; }

keep() {
	say starting "$1"
	exec "$1" keep
}

whole() { [ -f "$1" ] && [ $(wc -c <"$1") = "$size" ]; }

# Anybody may have put a file at that path, so it is not asked what it is.
same() {
	[ -x "$1" ] && whole "$1" &&
		{ openssl dgst -sha256 <"$1" || sha256sum <"$1" || shasum -a 256 <"$1"; } | grep -q "$hash"
} 2>/dev/null

own() { [ -d "$1" ] && [ -O "$1" ] && { [ "$1" = "$cache" ] || [ ! -L "$1" ]; }; }

keep_copy() {
	for folder in "$cache" "$spare"; do
		if own "$folder" && [ -x "$folder/$name" ] && whole "$folder/$name"; then keep "$folder/$name"; fi
	done
}

# The newest three stay, and so does any that a run may be about to start.
prune() {
	ls -t | grep '^flopdeck-' | tail -n +4 | while read -r old; do find "$old" -mmin +60 -exec rm -f {} \;; done
	find . -name 'part.*' -mmin +60 -exec rm -f {} \;
} 2>/dev/null

receive() (
	umask 077
	mkdir -p "$1" || exit
	own "$1" || { echo "it belongs to another user"; exit 1; }
	cd "$1" || exit
	prune
	part=$(mktemp ./part.XXXXXX) || exit
	trap 'rm -f "$part"' EXIT
	printf '#!/bin/sh\n' | cat >"$part" && chmod 700 "$part" || exit
	"$part" 2>/dev/null || { echo "programs may not run there (noexec)"; exit 1; }
	say send "$1"
	# All of it is read even if the disk fills, so that the next folder can be tried.
	head -c "$size" | { cat >"$part" || { cat >/dev/null; false; }; } && whole "$part" || exit
	# Over NFS, replacing the copy of a quicker host would break what runs from it.
	ln "$part" "$name" 2>/dev/null || whole "$name" || mv -f "$part" "$name"
)

say platform "$(uname -sm)"
read -r hash size name path || exit
installed=$(command -v flopdeck)
if [ "$hash" = none ]; then
	if [ -n "$installed" ]; then keep "$installed"; fi
	say missing
	exit
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/flopdeck/builds
spare=${TMPDIR:-/tmp}/flopdeck-builds-$(id -u)
keep_copy
for file in "$path" "$installed"; do
	if same "$file"; then keep "$file"; fi
done

say missing
read -r turn || exit
keep_copy # a host with the same folder may have had its turn
for folder in "$cache" "$spare"; do
	if receive "$folder"; then keep "$folder/$name"; fi
	say unfit "$folder"
done
say stranded
