//go:build !windows

package main

func joinConsole() {}
