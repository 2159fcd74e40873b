<<<<<<< Updated upstream
package portal

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"mime"
	"net/http"
=======
package web

import (
	"fmt"
	"math"
	"mime"
>>>>>>> Stashed changes
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
<<<<<<< Updated upstream
	"time"
)

// assetsPrefix cannot collide with a tenant's path, because tenant names begin with a letter or a digit.
const assetsPrefix = Prefix + "_/"

// Brand is how the operator's portal looks.
=======
)

// Brand is how a site looks.
>>>>>>> Stashed changes
type Brand struct {
	Name string
	// color is six hexadecimal digits.
	color    string
	logo     []byte
	logoType string
}

var hexColor = regexp.MustCompile(`^#?([0-9a-fA-F]{6})$`)

<<<<<<< Updated upstream
=======
// OwnBrand is Hookferry's.
var OwnBrand = Brand{Name: "Hookferry", color: "0f766e"}

>>>>>>> Stashed changes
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
<<<<<<< Updated upstream

func assetURL(name string) string { return assetsPrefix + name }

func (p *portal) assets() http.Handler {
	style := fmt.Appendf(nil, ":root{--brand:#%s;--on-brand:#%s}\n", p.Brand.color, p.Brand.textColor())
	for _, name := range []string{"base.css", "parts.css", "pages.css", "editor.css", "form.css"} {
		style = append(style, mustRead("assets/"+name)...)
	}
	var script []byte
	for _, name := range []string{"portal.js", "times.js", "morph.js", "live.js", "submit.js", "drafts.js", "preview.js", "dialog.js", "enter.js", "curl.js", "start.js"} {
		script = append(script, mustRead("assets/"+name)...)
	}
	logo := p.Brand.logo
	if p.Brand.logoType == "" {
		logo = bytes.ReplaceAll(mustRead("assets/mark.svg"), []byte("BRAND"), []byte(p.Brand.color))
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+assetURL("portal.css"), asset("text/css; charset=utf-8", style))
	mux.Handle("GET "+assetURL("portal.js"), asset("text/javascript; charset=utf-8", script))
	mux.Handle("GET "+assetURL("logo"), asset(cmp.Or(p.Brand.logoType, "image/svg+xml"), logo))
	return mux
}

func asset(contentType string, content []byte) http.Handler {
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", tag)
		// An SVG logo may use inline styles, but must not run scripts.
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	})
}

func mustRead(name string) []byte {
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return content
}
=======
>>>>>>> Stashed changes
