package console

var searchRoutes = []route{}
