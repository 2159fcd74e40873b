package console

var tenantRoutes = []route{}
