# Prints the commands that PowerShell's parser finds in each text of a JSON list. It runs none of them.
using namespace System.Management.Automation.Language
param($File)

function Get-Word($element) {
  if ($element -is [StringConstantExpressionAst]) { $element.Value }
  elseif ($element -is [ConstantExpressionAst]) { $element.Extent.Text }
  elseif ($element -is [CommandParameterAst]) {
    if ($element.Argument) { "-$($element.ParameterName):$(Get-Word $element.Argument)" }
    else { "-$($element.ParameterName)" }
  }
  else { '?' }
}

$texts = [Text.Json.JsonDocument]::Parse([IO.File]::ReadAllText($File)).RootElement.EnumerateArray()
foreach ($text in $texts) {
  $errors = $null
  $tree = [Parser]::ParseInput($text.GetString(), [ref]$null, [ref]$errors)
  $commands = @(foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
    , @(foreach ($element in $command.CommandElements) { Get-Word $element })
  })
  ConvertTo-Json -Compress -Depth 4 -EscapeHandling EscapeNonAscii @{ valid = !$errors; commands = $commands }
}
