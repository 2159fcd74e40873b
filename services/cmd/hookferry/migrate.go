package main

type migrateCommand struct{}
