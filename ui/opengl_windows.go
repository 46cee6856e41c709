package ui

import "golang.org/x/sys/windows"

func alertNoOpenGL() {
	text := noOpenGL + "\n\nInstall the driver from the maker of the computer or its graphics chip. In a virtual machine or over " +
		"Remote Desktop, put Mesa's opengl32.dll beside earmark.exe instead.\n\nThe command line works without it."
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(name), windows.MB_ICONERROR)
}
