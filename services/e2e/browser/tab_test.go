//go:build browser

package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// tab is a page or a frame. Anything that it reports to the console fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
	// outage, once set, lets requests fail.
	outage *atomic.Bool
}

// newTab starts a Chromium of its own, which can reach nothing but loopback.
func newTab(t *testing.T) tab {
	t.Helper()
	// Not the test's context, which ends before the browser can be closed in good order.
	ctx, stop := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("ignore-certificate-errors-spki-list", rig.PublicKeyHash()),
		chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.StartTimeout(rig.Timeout),
	})...)
	t.Cleanup(stop)
	return attach(ctx, t)
}

func attach(ctx context.Context, t *testing.T, options ...chromedp.ContextOption) tab {
	t.Helper()
	ctx, stop := chromedp.NewContext(ctx, options...)
	var watching sync.WaitGroup
	t.Cleanup(func() {
		stop()
		watching.Wait()
	})
	require.NoError(t, chromedp.Do(ctx), "these tests need Chromium")
	messages, outage := chromedp.Console(ctx), new(atomic.Bool)
	watching.Go(func() {
		for message, err := range messages {
			// Chromium also reports each page that is meant to have a 4xx status.
			refusal := message.Source == "network" && strings.Contains(message.Text, "status of 4") && !strings.Contains(message.URL, "/_/")
			if expected := refusal || message.Source == "network" && outage.Load(); err == nil && !expected {
				assert.Fail(t, "the console has a message", "%s at %s", message, message.URL)
			}
		}
	})
	return tab{t, ctx, outage}
}

// another opens a second tab in the same browser.
func (b tab) another() tab {
	b.t.Helper()
	return attach(b.ctx, b.t)
}

func try[T any](b tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, rig.Timeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := try(b, action)
	require.NoError(b.t, err)
	return value
}

func call[P, R any](b tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	require.NoError(b.t, err)
}

func evaluate[T any](b tab, script string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// open waits for the page at url. For a portal link, that is the page to which the link leads.
func (b tab) open(url string) {
	b.t.Helper()
	if !strings.Contains(url, "/enter#") {
		run(b, chromedp.Navigate(url))
		return
	}
	b.navigateBy(func() { call(b, page.Navigate, page.NavigateParams{URL: url}) })
	b.await(`!document.getElementById("enter") && document.readyState === "complete"`)
}

func (b tab) back() {
	b.t.Helper()
	b.navigateBy(func() { evaluate[bool](b, "history.back(), true") })
}

// freeze stops live updates, as in a tab that is in the background, until thaw is called.
func (b tab) freeze() (thaw func()) {
	b.t.Helper()
	hide := func(hidden bool) {
		evaluate[bool](b, fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %t, configurable: true}), true`, hidden))
	}
	hide(true)
	return func() { hide(false) }
}

// await waits until a JavaScript condition is true. It retries on errors, which happen while a page is loading.
func (b tab) await(condition string) {
	b.t.Helper()
	rig.Until(b.t, condition, func() (string, bool) {
		if met, _ := try(b, chromedp.Evaluate[bool]("Boolean("+condition+")")); met {
			return "", true
		}
		shown, _ := try(b, chromedp.Evaluate[string]("document.body.innerText"))
		return shown, false
	})
}

func (b tab) awaitText(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("%s.innerText.includes(%q)", element(selector), text))
}

func (b tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, element(selector)+".innerText")
}

func (b tab) value(selector string) string {
	b.t.Helper()
	return evaluate[string](b, element(selector)+".value")
}

func (b tab) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

// click goes by position, as a person does. Live updates wait for the click, because they could move the element away from under it.
// For the same reason, the click waits for a preview.
func (b tab) click(selector string) {
	b.t.Helper()
	b.await(element(selector) + " && !" + element("#preview[aria-busy]"))
	at := evaluate[[2]float64](b, `(e => {
		const before = Object.getOwnPropertyDescriptor(document, "hidden");
		Object.defineProperty(document, "hidden", {value: true, configurable: true});
		addEventListener("click", () => before ? Object.defineProperty(document, "hidden", before) : delete document.hidden, {once: true, capture: true});
		e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element(selector)+")")
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

// navigateBy runs an action that leads to another page, and waits for that page. After a post, that may also be new content at the same
// address, or a message that the post has failed.
func (b tab) navigateBy(act func()) {
	b.t.Helper()
	const outcomes = `[document.body, ...document.querySelectorAll("#main, #failure")]`
	evaluate[bool](b, outcomes+".forEach(e => e.left = true), true")
	act()
	b.await(outcomes + `.some(e => !e.left) && document.readyState === "complete"`)
}

func (b tab) follow(selector string) {
	b.t.Helper()
	b.await(element(selector) + ` && document.readyState === "complete"`)
	b.navigateBy(func() { b.click(selector) })
}

// fill sets a field's value directly, because the keys that type a date or pick an option depend on the locale.
func (b tab) fill(selector, value string) {
	b.t.Helper()
	require.Equal(b.t, value, evaluate[string](b, fmt.Sprintf("%[1]s.value = %[2]q, %[1]s.value", element(selector), value)))
}

func (b tab) press(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	run(b, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// tabTo presses Tab until the element has the focus, which must show.
func (b tab) tabTo(selector string) {
	b.t.Helper()
	b.await(element(selector))
	for presses := 0; !evaluate[bool](b, fmt.Sprintf("document.activeElement.matches(%q)", selector)); presses++ {
		require.Less(b.t, presses, 60, "Tab does not reach %s", selector)
		b.press(kb.Tab)
	}
	assert.NotEqual(b.t, "none", evaluate[string](b, "getComputedStyle(document.activeElement).outlineStyle"), selector)
}

func (b tab) followByKeyboard(selector string) {
	b.t.Helper()
	b.tabTo(selector)
	b.navigateBy(func() { b.press(kb.Enter) })
}
