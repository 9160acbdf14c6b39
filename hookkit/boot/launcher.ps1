# The launcher for PowerShell 7 and Windows PowerShell 5.1. The build puts it in the bundle's head, behind `#ps `,
# from where the wiring runs it: so there is no second file, and no execution policy to forbid one.
# It is given the bundle in $_hk, its arguments in $_hke, and in $_hks the status for a failure to start.
# Python inherits the streams, so no code page comes between it and the host. Keep this file ASCII.
function Find-Python {
  $cache = if ($env:XDG_CACHE_HOME -like '?:*') { $env:XDG_CACHE_HOME } else { "$env:USERPROFILE/.cache" }
  $known = Get-Content -LiteralPath "$cache/hookkit/python" -Encoding UTF8 -TotalCount 1 -ErrorAction Ignore
  if ($known -and (Test-Path -LiteralPath $known)) { return "$known" }
  foreach ($name in 'python', 'py', 'python3') {
    # A relative folder on PATH would run code from the working directory.
    foreach ($folder in ($env:PATH -replace '"' -split ';') -match '^([a-z]:[\\/]|\\\\)') {
      try {
        if (-not (Test-Path -LiteralPath "$folder\$name.exe" -ErrorAction Ignore)) { continue }
        # The Store's stub fails this. The pipe keeps the payload from it.
        $null = '' | & "$folder\$name.exe" -I -S -c 'import sys;sys.exit(sys.version_info<(3,9))' 2>$null
        if ($LASTEXITCODE -eq 0) { return "$folder\$name.exe" }
      } catch {}
    }
  }
}
$python = Find-Python
if (-not $python) {
  try { [Console]::Error.WriteLine('hookkit: needs Python 3.9 or later, and found none on PATH') } finally { exit $_hks }
}
$global:LASTEXITCODE = 1
# As a script, the bundle would have Python load a dozen more modules. 5.1 cannot pass a double quote.
$start = "import sys,zipimport;del sys.argv[0];exec(zipimport.zipimporter(sys.argv[0]).get_data('__main__.py'))"
& $python -I -S -X utf8 -c $start $_hk $_hke
if ($LASTEXITCODE -eq 0 -or $LASTEXITCODE -eq 2) { exit $LASTEXITCODE }
exit $_hks
