package console

var repairRoutes = []route{}
