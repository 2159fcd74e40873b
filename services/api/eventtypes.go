package api

func (s *server) routeEventTypes() {}
