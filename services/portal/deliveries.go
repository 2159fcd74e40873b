package portal

import (
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

type deliveriesPage struct {
	// EndpointLayout has no endpoint when the page lists all of the tenant's deliveries.
	EndpointLayout
	Deliveries web.DeliveryList
}

func listDeliveries(req *request) (err error) {
	page := deliveriesPage{EndpointLayout: EndpointLayout{Layout: req.layout("Deliveries", "deliveries")}}
	var only *control.Endpoint
	var reads errgroup.Group
	if req.id() != "" {
		if only, err = req.endpoint(req.id()); err != nil {
			return err
		}
		reads.Go(func() (err error) {
			page.EndpointLayout, err = req.layoutOf(only, "deliveries")
			return err
		})
	}
	reads.Go(func() (err error) {
		page.Deliveries, err = req.viewer().Deliveries(req.ctx, only)
		return err
	})
	if err := reads.Wait(); err != nil {
		return err
	}
	page.Deliveries.Table.List = req.thisList()
	req.render(page.Deliveries.Status(), "deliveries", page)
	return nil
}

// thisList is the list's address below the tenant's, or empty for the plain list.
func (req *request) thisList() string {
	query := url.Values{}
	for _, name := range append([]string{"q", "cursor"}, web.DeliveryFilters...) {
		if value := req.query(name); value != "" {
			query.Set(name, value)
		}
	}
	list := url.URL{Path: strings.TrimPrefix(req.r.URL.Path, req.path("")), RawQuery: query.Encode()}
	if list.String() == "/deliveries" {
		return ""
	}
	return list.String()
}

var listAddress = regexp.MustCompile(`^(/endpoints/\w+)?/deliveries(\?|$)`)

// listCameFrom reads what thisList wrote into a row's link. It leads to no other page, whatever the URL says.
func (req *request) listCameFrom() string {
	if list := req.query("list"); listAddress.MatchString(list) {
		return req.path(list)
	}
	return req.path("/deliveries")
}
