package payload

import "fmt"

// Count writes a number with a noun that takes a plain -s, as in "2 items".
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// Size writes a number of bytes as people read it, as in "38 MB".
func Size(bytes int64) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for ; size >= 999.5 && len(units) > 1; units = units[1:] {
		size /= 1000
	}
	if size < 9.95 && units[0] != "B" {
		return fmt.Sprintf("%.1f %s", size, units[0])
	}
	return fmt.Sprintf("%.0f %s", size, units[0])
}
