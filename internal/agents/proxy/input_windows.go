package proxy

import "os"

func pollable(in, _ *os.File) (_ *os.File, restore func()) { return in, func() {} }
