package main

type topicsCommand struct{}
