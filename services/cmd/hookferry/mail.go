package main

type mailFlags struct{}

func (*mailFlags) check() error { return nil }
