package console

var auditRoutes = []route{}
