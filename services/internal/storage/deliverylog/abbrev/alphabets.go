package abbrev

import "math/bits"

// alphabet is 16 or 64 characters. A run of them is stored in 4 or 6 bits each.
type alphabet struct {
	characters string
	// minRun is the shortest run that is worth packing. It is high where plain words would count as runs, and hide a known text.
	minRun int
}

var alphabets = [...]alphabet{
	{"0123456789abcdef", 8},
	{"0123456789-:.TZ ", 8},
	{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 24},
}

// For each byte, memberships has a bit for each alphabet that it is in, and positions has its place there.
var memberships, positions = func() (in [256]uint8, at [len(alphabets)][256]uint8) {
	for i, a := range alphabets {
		for position, c := range []byte(a.characters) {
			in[c] |= 1 << i
			at[i][c] = uint8(position)
		}
	}
	return in, at
}()

func (a alphabet) width() int { return bits.TrailingZeros(uint(len(a.characters))) }

func (a alphabet) packedSize(count int) int { return (count*a.width() + 7) / 8 }

// appendRun packs the run that text begins with, if there is one.
func appendRun(dst, text []byte) (_ []byte, taken int) {
	if memberships[text[0]] == 0 {
		return dst, 0
	}
	text = text[:min(len(text), maxCount)]
	for i := range alphabets {
		count := 0
		for count < len(text) && memberships[text[count]]&(1<<i) != 0 {
			count++
		}
		if count >= alphabets[i].minRun {
			return alphabets[i].pack(append(dst, byte(firstAlphabet+i), byte(count)), text[:count], &positions[i]), count
		}
	}
	return dst, 0
}

func (a alphabet) pack(dst, run []byte, position *[256]uint8) []byte {
	width, held, heldBits := a.width(), uint(0), 0
	for _, c := range run {
		held |= uint(position[c]) << heldBits
		if heldBits += width; heldBits >= 8 {
			dst, held, heldBits = append(dst, byte(held)), held>>8, heldBits-8
		}
	}
	if heldBits > 0 {
		dst = append(dst, byte(held))
	}
	return dst
}

func (a alphabet) unpack(dst, packed []byte, count int) []byte {
	width, held, heldBits := a.width(), uint(0), 0
	for range count {
		if heldBits < width {
			held, heldBits, packed = held|uint(packed[0])<<heldBits, heldBits+8, packed[1:]
		}
		dst, held, heldBits = append(dst, a.characters[held&(1<<width-1)]), held>>width, heldBits-width
	}
	return dst
}
