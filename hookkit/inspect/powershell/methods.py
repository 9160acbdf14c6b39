"""The .NET calls that are known."""

# The cmdlet that each amounts to: its name, then the parameter that each argument gives.
# One that starts with a dot is a method of any object, which is its first argument.
_METHODS = {
    "Get-Content Path": "file.readalltext file.readalllines file.readallbytes file.readlines file.openread "
    "file.opentext streamreader.new .opentext .openread",
    "Set-Content Path": "file.writealltext file.writealllines file.writeallbytes file.create file.createtext "
    "file.openwrite file.open streamwriter.new",
    "Add-Content Path": "file.appendalltext file.appendalllines file.appendtext",
    "Remove-Item Path Recurse": "file.delete directory.delete .delete",
    "Copy-Item Path Destination": "file.copy .copyto",
    "Move-Item Path Destination": "file.move file.replace directory.move .moveto",
    "mkdir Path": "directory.createdirectory",
    "Join-Path Path ChildPath ChildPath ChildPath ChildPath": "path.combine path.join",
    "Invoke-WebRequest Owner Uri OutFile": ".downloadstring .downloaddata .downloadfile .getstringasync",
    "Invoke-Expression Command": "scriptblock.create",
    "Invoke-Expression Owner Command": ".invokescript .newscriptblock .addscript",
    "ConvertFrom-Base64 Text": "convert.frombase64string",
    "Start-Process FilePath ArgumentList": "process.start",
}

CALLS = {method: row for row, methods in _METHODS.items() for method in methods.split()}

# What `[Environment]::GetFolderPath` nearly always answers.
FOLDERS = {
    "userprofile": "~",
    **dict.fromkeys(("mydocuments", "personal"), "~/Documents"),
    **dict.fromkeys(("desktop", "desktopdirectory"), "~/Desktop"),
    "mypictures": "~/Pictures",
    "mymusic": "~/Music",
    "myvideos": "~/Videos",
    "applicationdata": "~/AppData/Roaming",
    "localapplicationdata": "~/AppData/Local",
    "windows": "C:/Windows",
    "system": "C:/Windows/System32",
    "programfiles": "C:/Program Files",
    "commonapplicationdata": "C:/ProgramData",
}
