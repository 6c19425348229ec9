package terminal

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

const (
	// quietZone is the light margin, in modules, that scanners need.
	quietZone = 4
	// whiteOnBlack holds whatever the terminal's own colours are.
	whiteOnBlack Style = "97;40"
)

// QR draws text as a QR code, two rows of modules to a line. It draws the light
// modules, so without colour it suits a dark background.
func (o Output) QR(text string) error {
	code, err := qr.Encode(text, qr.L, qr.Auto)
	if err != nil {
		return fmt.Errorf("make a QR code: %w", err)
	}
	light := func(x, y int) int {
		if image.Pt(x, y).In(code.Bounds()) && code.At(x, y) == color.Black {
			return 0
		}
		return 1
	}
	area := code.Bounds().Inset(-quietZone)
	if o.Width > 0 && area.Dx() > o.Width {
		o.Say(Faint, "(The QR code needs a window %d columns wide.)", area.Dx()+1)
		return nil
	}
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		var line strings.Builder
		for x := area.Min.X; x < area.Max.X; x++ {
			line.WriteRune([...]rune{' ', '▄', '▀', '█'}[2*light(x, y)+light(x, y+1)])
		}
		fmt.Fprintln(o, o.Paint(whiteOnBlack, line.String()))
	}
	return nil
}
