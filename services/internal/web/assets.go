package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"time"
)

var (
	styles  = []string{"assets/base.css", "assets/parts.css", "assets/forms.css", "assets/charts.css", "assets/details.css", "assets/tenant.css"}
	scripts = []string{"assets/page.js", "assets/times.js", "assets/morph.js", "assets/live.js", "assets/submit.js", "assets/dialog.js"}
)

// startScript is the site's script that runs after all others.
const startScript = "assets/start.js"

// Assets serves the site's stylesheet, script and logo, below AssetsPrefix.
func (s *Site) Assets(brand Brand) http.Handler {
	colors := fmt.Appendf(nil, ":root{--brand:#%s;--on-brand:#%s}\n", brand.color, brand.textColor())
	style := slices.Concat(colors, join(shared, styles...), join(s.Files, glob(s.Files, "assets/*.css")...))
	own := slices.DeleteFunc(glob(s.Files, "assets/*.js"), func(name string) bool { return name == startScript })
	script := slices.Concat(join(shared, scripts...), join(s.Files, append(own, startScript)...))
	logo := brand.logo
	if brand.logoType == "" {
		logo = bytes.ReplaceAll(join(shared, "assets/mark.svg"), []byte("BRAND"), []byte(brand.color))
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+s.AssetsPrefix+s.Name+".css", asset("text/css; charset=utf-8", style))
	mux.Handle("GET "+s.AssetsPrefix+s.Name+".js", asset("text/javascript; charset=utf-8", script))
	mux.Handle("GET "+s.AssetsPrefix+"logo", asset(cmp.Or(brand.logoType, "image/svg+xml"), logo))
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
