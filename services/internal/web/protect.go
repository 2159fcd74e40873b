package web

import (
	"cmp"
	"net/http"
	"strings"
)

// Protection says who may post to a site, and who may show it in a frame.
type Protection struct {
	// Origin, if not empty, is where browsers reach the site. A proxy may have changed the Host that an older browser's Origin is compared with.
	Origin         string
	FrameAncestors []string
	// Refuse shows why a request was not carried out.
	Refuse func(http.ResponseWriter, *http.Request, Failure)
}

// Protect rejects cross-site form posts, and sets the security headers of every response.
func Protect(next http.Handler, p Protection) http.Handler {
	origins := http.NewCrossOriginProtection()
	_ = origins.AddTrustedOrigin(p.Origin) // It was validated at startup.
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Refuse(w, r, NewFailure(http.StatusForbidden, "That request was refused", "It came from another site."))
	}))
	guarded := origins.Handler(next)
	policy := "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
		"form-action 'self'; frame-ancestors " + cmp.Or(strings.Join(p.FrameAncestors, " "), "'none'")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}
