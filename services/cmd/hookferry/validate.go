package main

type validateCommand struct{}
