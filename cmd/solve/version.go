package main

import (
	"runtime/debug"
	"strings"
)

// release is the newest entry of CHANGELOG.md.
const release = "0.5.0"

// version adds the commit, as the Go tool stamps it, to a build that was not made from the release's tag.
func version() string {
	if build, known := debug.ReadBuildInfo(); known && strings.HasPrefix(build.Main.Version, "v") && build.Main.Version != "v"+release {
		return release + " (" + build.Main.Version + ")"
	}
	return release
}
