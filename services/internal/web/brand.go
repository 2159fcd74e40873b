package web

import (
	"fmt"
	"math"
	"mime"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Brand is how a site looks.
type Brand struct {
	Name string
	// color is six hexadecimal digits.
	color    string
	logo     []byte
	logoType string
}

var hexColor = regexp.MustCompile(`^#?([0-9a-fA-F]{6})$`)

// OwnBrand is Hookferry's.
var OwnBrand = Brand{Name: "Hookferry", color: "0f766e"}

// NewBrand takes a colour such as #0f766e, and the path of an image or "".
func NewBrand(name, color, logoPath string) (Brand, error) {
	digits := hexColor.FindStringSubmatch(color)
	if digits == nil {
		return Brand{}, fmt.Errorf("--portal-color must be like #0f766e, not %q", color)
	}
	brand := Brand{Name: name, color: digits[1]}
	if logoPath == "" {
		return brand, nil
	}
	if brand.logoType = mime.TypeByExtension(filepath.Ext(logoPath)); !strings.HasPrefix(brand.logoType, "image/") {
		return Brand{}, fmt.Errorf("--portal-logo must be an .svg, .png, .jpg or .webp file, not %s", logoPath)
	}
	var err error
	if brand.logo, err = os.ReadFile(logoPath); err != nil {
		return Brand{}, fmt.Errorf("--portal-logo: %w", err)
	}
	return brand, nil
}

// textColor is black or white, whichever contrasts more with the brand's colour, by WCAG's formula.
func (b Brand) textColor() string {
	var luminance float64
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		channel, _ := strconv.ParseUint(b.color[2*i:2*i+2], 16, 8)
		luminance += weight * math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
	}
	if (luminance+0.05)/0.05 > 1.05/(luminance+0.05) {
		return "000"
	}
	return "fff"
}
