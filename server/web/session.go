package web

import (
	"net/http"
	"net/url"
)

// sendToLogin begins a log-in that ends at the page that was asked for.
func (v *visit) sendToLogin(cause error) {
	address := "/login?" + url.Values{"return": {v.r.URL.RequestURI()}}.Encode()
	if v.r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		v.redirect(address)
		return
	}
	// This may be a submitted form, and the policy's form-action stops a redirect from
	// taking one to the issuer. A refresh is not held to that.
	v.w.Header().Set("Refresh", "0; url="+address)
	v.fail(cause)
}

func beginLogin(v *visit) error {
	if !v.Login.Offered() {
		return errNoPage
	}
	issuer, err := v.Login.Begin(v.w, v.r, v.r.URL.Query().Get("return"))
	if err == nil {
		v.redirect(issuer)
	}
	return err
}

func finishLogin(v *visit) error {
	if !v.Login.Offered() {
		return errNoPage
	}
	page, err := v.Login.Finish(v.w, v.r)
	if err == nil {
		v.redirect(page)
	}
	return err
}

// logOut stays on a page of its own: any other would begin a new log-in, which
// the issuer might grant without asking.
func logOut(v *visit) error {
	if !v.Login.Offered() {
		return errNoPage
	}
	v.Login.End(v.w)
	return v.show(http.StatusOK, loggedOutPage())
}

func (v *visit) hasSession() bool {
	_, ok := v.Login.Session(v.r)
	return ok
}
