package console

var deadLetterRoutes = []route{}
