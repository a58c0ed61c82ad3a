# The hooks for PowerShell, within what 5.1 and PSReadLine 2.0 have. `session.py` lists the marks.
#
# PowerShell calls `prompt`, then `PSConsoleHostReadLine`, and runs the line which that returns. We
# come before both and replace neither. A sent command is returned as the line, so it runs just as
# a typed one does, though the editor and its history never see it.
#
# This is read as text, which no execution policy forbids, into a module with no name. So it has
# preferences of its own. Cmdlets are called by their full names, which no alias or function has.

param($Secret)

Microsoft.PowerShell.Core\Set-StrictMode -Off
$ErrorActionPreference, $ConfirmPreference, $WhatIfPreference = 'Continue', 'None', $false
$VerbosePreference = $DebugPreference = 'SilentlyContinue'
$PSDefaultParameterValues = @{}
$utf8 = [Text.Encoding]::UTF8
$commands, $events = $ExecutionContext.InvokeCommand, $ExecutionContext.Events
# Any process can read the variables that the shell began with, so it adds a secret of its own.
$nonce = $Secret
if ($nonce -notlike '*.*') { $nonce += '.' + [Guid]::NewGuid().ToString('N').Substring(16) }
$pagers = 'GIT_PAGER', 'GH_PAGER' # Windows has no `cat`, but these take it to mean no pager.
if ([IO.Path]::DirectorySeparatorChar -eq '/') {
    $pagers += 'PAGER', 'MANPAGER', 'SYSTEMD_PAGER', 'AWS_PAGER'
}
# IsWanted: the host has a command for us to fetch. IsOurs: the current line is not a person's, and
# is kept out of the history. HasEnded: its end has been reported. Code: its exit code, once known.
$state = @{ IsOurs = $true; Reported = @() }

# In base64, since the console's code page may lack a character.
function __pty_mark($kind, $text) {
    if ($text) { $kind += '=;' + [Convert]::ToBase64String($utf8.GetBytes([string]$text)) }
    [Console]::Write("$([char]27)]133;pty=$nonce;$kind`a")
}

function __pty_get($name) { [Environment]::GetEnvironmentVariable($name) }

function __pty_set($name, $value) {
    if ($null -eq $value) { $value = [NullString]::Value }
    [Environment]::SetEnvironmentVariable($name, $value)
}

# Where programs start, even while the location is `Env:` or the registry.
function __pty_folder { $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath }

function __pty_go($folder, $ErrorAction) {
    if ($folder -notmatch '^~($|[/\\])') { $folder = [IO.Path]::Combine((__pty_folder), $folder) }
    Microsoft.PowerShell.Management\Set-Location -LiteralPath $folder -ErrorAction $ErrorAction
}

# No one may be there to quit a pager, so a sent command gets none.
function __pty_pagers_off {
    $env:JUPYTER_PTY_NO_PAGER = '1'
    foreach ($name in $pagers) {
        __pty_set "JUPYTER_PTY_OLD_$name" (__pty_get $name)
        __pty_set $name cat
    }
}

function __pty_pagers_on {
    if (-not $env:JUPYTER_PTY_NO_PAGER) { return }
    __pty_set JUPYTER_PTY_NO_PAGER
    foreach ($name in $pagers) {
        if ((__pty_get $name) -eq 'cat') { __pty_set $name (__pty_get "JUPYTER_PTY_OLD_$name") }
        __pty_set "JUPYTER_PTY_OLD_$name"
    }
}

# A progress bar erases what programs print while it is up, so a sent command gets none.
function __pty_progress_off {
    $state.OwnProgress = $global:ProgressPreference
    $global:ProgressPreference = 'SilentlyContinue'
    $state.OurProgress = $global:ProgressPreference
}

# A value that the command has set is another object, even if it is equal to ours, and stays.
function __pty_progress_on {
    if ([object]::ReferenceEquals($global:ProgressPreference, $state.OurProgress)) {
        $global:ProgressPreference = $state.OwnProgress
    }
}

# Tells the host of each new value that may be a secret.
function __pty_report_secrets {
    $before, $pattern = $state.Reported, 'TOKEN|KEY|SECRET|PASS|CREDENTIAL|HOOK|_PAT$|_AUTH$'
    $all = @([Environment]::GetEnvironmentVariables().GetEnumerator())
    $all += Microsoft.PowerShell.Utility\Get-Variable -Scope Global
    $state.Reported = foreach ($each in $all) {
        if ($each.Name -match $pattern -and $each.Value -is [string] -and $each.Value.Length -lt 900) {
            ($text = $each.Name + '=' + $each.Value)
            if ($text -cnotin $before) { __pty_mark K $text }
        }
    }
}

function __pty_report_variables {
    foreach ($each in [Environment]::GetEnvironmentVariables().GetEnumerator()) {
        $text = ($each.Name + '=' + $each.Value).Replace('%', '%25').Replace(',', '%2C')
        __pty_mark V "$text,"
    }
    __pty_mark V
}

function __pty_last_error { if ($global:Error.Count) { $global:Error[0] } }

# Notes how things stand before a command, so that `__pty_exit_code` can see what it has changed.
function __pty_begin {
    $state.HistoryId = (Microsoft.PowerShell.Core\Get-History -Count 1).Id
    $state.Error = __pty_last_error
    # The wrapper acts as the same number. A program that ends replaces it with a bare one.
    if ($null -ne $global:LASTEXITCODE) { $global:LASTEXITCODE = [psobject]$global:LASTEXITCODE }
    # `exit` leads to no prompt, so this reports the last folder. It ends with the command, since
    # PSReadLine keeps waking up while any event has a subscriber.
    if (-not $state.OnExit) {
        $state.OnExit = $events.SubscribeEvent($null, $null, 'PowerShell.Exiting', $null, { __pty_exit }, $true, $false)
    }
}

# `$?` says only whether the last statement failed. The code is $LASTEXITCODE if the failure was a
# program's or a script's, and otherwise 1. `$entry` is the command's in the history.
function __pty_exit_code($succeeded, $entry) {
    if (-not $entry) { return [int](-not $succeeded) }
    if ($succeeded -and $entry.ExecutionStatus -eq 'Completed') { return 0 }
    $tree = [Management.Automation.Language.Parser]::ParseInput($entry.CommandLine, [ref]$null, [ref]$null)
    $last = @($tree.EndBlock.Statements)[-1]
    $hasCode = $global:LASTEXITCODE -is [int] -and $global:LASTEXITCODE -isnot [psobject]
    if ($entry.ExecutionStatus -eq 'Stopped') {
        # Ctrl-C was pressed. A program that is the whole command, such as a REPL, may have gone on
        # and ended with a code of its own. On Windows, 0xC000013A says that Ctrl-C ended it.
        $isAlone = $tree.EndBlock.Statements.Count -eq 1 -and $last.PipelineElements.Count -eq 1
        $name = if ($isAlone -and $hasCode) { @($last.PipelineElements[0].CommandElements)[0].Value }
        $isProgram = $name -and $commands.GetCommand($name, 'All').CommandType -eq 'Application'
        if ($isProgram -and $global:LASTEXITCODE -ne 0xC000013A) { return $global:LASTEXITCODE }
        return 130
    }
    $fault = __pty_last_error
    $isNew = -not [object]::ReferenceEquals($fault, $state.Error)
    if ($fault -is [Exception]) { $fault = $fault.ErrorRecord }
    $id = if ($isNew) { $fault.FullyQualifiedErrorId }
    if ($id -like 'ProgramExitedWithNonZeroCode*') { return $global:LASTEXITCODE }
    if ($entry.ExecutionStatus -eq 'Failed') { return 1 }
    if (-not $hasCode) {
        # No program has run. A statement such as `function f {}` leaves `$?` as it was before.
        return [int]($isNew -or $last -is [Management.Automation.Language.PipelineBaseAst])
    }
    # In 5.1, a line of redirected stderr is an error too.
    if ($id -like 'NativeCommandError*') { return $global:LASTEXITCODE }
    # A program has run. A cmdlet's error in the last statement is taken to have come after it.
    $at, $start = $fault.InvocationInfo, $last.Extent
    $isLater = $isNew -and -not $at.ScriptName -and $at.MyCommand.CommandType -ne 'ExternalScript' -and $(
        if ($at.ScriptLineNumber -eq $start.StartLineNumber) { $at.OffsetInLine -ge $start.StartColumnNumber }
        else { $at.ScriptLineNumber -gt $start.StartLineNumber }
    )
    if ($isLater -or -not $global:LASTEXITCODE) { 1 } else { $global:LASTEXITCODE }
}

function __pty_new_entry {
    $entry = Microsoft.PowerShell.Core\Get-History -Count 1
    if ($entry.Id -ne $state.HistoryId) { $entry }
}

# Reports the end of a command. Ctrl-C may stop this at any point, and it is then called again.
function __pty_end($succeeded) {
    $entry = __pty_new_entry
    if ($null -eq $state.Code) { $state.Code = __pty_exit_code $succeeded $entry }
    if ($entry -and $state.IsOurs) { Microsoft.PowerShell.Core\Clear-History -Id $entry.Id }
    if ($state.IsWanted) { return }
    if ($state.OnExit) { $state.OnExit = $events.UnsubscribeEvent($state.OnExit) }
    __pty_pagers_on
    __pty_progress_on
    __pty_report_secrets
    # PowerShell holds Windows' 0xC0000005 as a negative number, which the host would take for a signal.
    __pty_mark D "$($state.Code -band [uint32]::MaxValue);$(__pty_folder)"
    $state.IsOurs, $state.Code, $state.HasEnded = $false, $null, $true
}

# Reads a sent command from the console, and gives the line to run. `Dialect.payload` has its form.
function __pty_fetch {
    $state.IsWanted, $state.IsOurs, $state.Code = $false, $true, 0
    __pty_mark R
    $keys = [Text.StringBuilder]::new()
    while (($key = [Console]::ReadKey($true).KeyChar) -ne [char]'~') { $null = $keys.Append($key) }
    $text = $utf8.GetString([Convert]::FromBase64String($keys.ToString().Split('#')[-1]))
    $setup, $line = if ($text.Contains("`0")) { $text.Split([char]0) } else { '', $text }
    __pty_mark S
    $faults = $null
    $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$faults)
    try {
        # Given an open quote or brace, PowerShell would wait for the rest.
        if ($faults.IncompleteInput -contains $true) { throw [Management.Automation.ParseException]::new($faults) }
        if ($setup) { $null = & ([scriptblock]::Create($setup)) }
    } catch {
        $Host.UI.WriteErrorLine($_.Exception.Message)
        $line, $state.Code = '', 1
    }
    if ($line) {
        $state.Code = $null
        __pty_pagers_off
        __pty_progress_off
    }
    $line
}

# Bound before each prompt, since a change of the edit mode drops them.
function __pty_bind {
    $modes = if ((PSReadLine\Get-PSReadLineOption).EditMode -eq 'Vi') { @{ ViMode = 'Insert' }, @{ ViMode = 'Command' } } else { @{} }
    foreach ($mode in $modes) {
        foreach ($key in $handlers.Keys) {
            PSReadLine\Set-PSReadLineKeyHandler "F12,$key" $handlers[$key] -BriefDescription jupyter-pty @mode
        }
    }
}

function __pty_typed_length {
    $line = $null
    [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$line, [ref]$null)
    $line.Length
}

# The keys that the host presses after F12: take a command, say how much is typed, list the variables.
$handlers = @{
    F9  = {
        __pty_mark H
        $state.IsWanted = $true
        if ($length = __pty_typed_length) { [Microsoft.PowerShell.PSConsoleReadLine]::Delete(0, $length) }
        [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
    }
    F10 = { __pty_mark L "$(__pty_typed_length)" }
    F11 = { __pty_report_variables }
}

# Without PSReadLine there are no keys to bind, and the host types these names.
function global:__pty_take { $state.IsOurs = $state.IsWanted = $true }

function global:__pty_report {
    $state.IsOurs = $true
    __pty_report_variables
}

function global:__pty_exit { __pty_mark W (__pty_folder) }

# The debugger's prompt, or that of a remote session, is part of the command that led there.
function __pty_is_inside { $NestedPromptLevel -or $Host.IsRunspacePushed }

function __pty_function($name) { $commands.GetCommands($name, 'Function', $false) }

# Runs in place of `prompt`, and then calls it. A call by a person or a script ends no command.
$beforePrompt = {
    $succeeded = $global:?
    $isFromHost = $MyInvocation.Line -ceq 'prompt' -and $MyInvocation.ScriptLineNumber -eq 1
    if ($isFromHost -and -not ($state.HasEnded -or (__pty_is_inside))) {
        __pty_end $succeeded
        # PowerShell looks for an editor only if there is a function of that name.
        if (-not (__pty_function PSConsoleHostReadLine)) { function global:PSConsoleHostReadLine {} }
        if ($state.IsWanted) { return ' ' }
    }
    if ($own = __pty_function prompt) {
        if (-not $succeeded) { Microsoft.PowerShell.Utility\Write-Error '' -ErrorAction Ignore } # Sets `$?` again.
        & $own @args
    }
}

# Makes a look-up of `prompt` find `$beforePrompt`. An alias would show in `Get-Command prompt`, by
# which people wrap their prompt. This handler runs for every command's name, so it is compiled: a
# script block would be slow, and would change `$?`.
$x = [Linq.Expressions.Expression]
$source, $lookup = $x::Parameter([object]), $x::Parameter([Management.Automation.CommandLookupEventArgs])
$redirect = $x::Lambda(
    [EventHandler[Management.Automation.CommandLookupEventArgs]],
    $x::IfThen(
        $x::Equal($x::Property($lookup, 'CommandName'), $x::Constant('prompt')),
        $x::Assign($x::Property($lookup, 'CommandScriptBlock'), $x::Constant($beforePrompt))),
    [Linq.Expressions.ParameterExpression[]]($source, $lookup)).Compile()

function __pty_come_before_prompt {
    $others = $commands.PreCommandLookupAction
    if ($others -and $others.GetInvocationList() -contains $redirect) { return }
    $commands.PreCommandLookupAction = [Delegate]::Combine($others, $redirect)
}

# Runs in place of `PSConsoleHostReadLine`, and gives a sent command or what the editor has read.
function global:__pty_read_line {
    $succeeded = $global:?
    __pty_come_before_prompt
    # The end is still unreported if the command replaced our handler, or Ctrl-C stopped the prompt.
    if (-not ($state.HasEnded -or $state.IsWanted -or (__pty_is_inside))) {
        if ($state.IsOurs -or (__pty_new_entry)) { __pty_end $succeeded }
    }
    $editor, $isOwn = (__pty_function PSConsoleHostReadLine), ($state.HasEnded -or $state.IsWanted)
    if ($state.HasEnded -and (Microsoft.PowerShell.Core\Get-Module PSReadLine)) {
        __pty_bind
        __pty_mark B
    } elseif ($state.HasEnded) {
        __pty_mark B silent
    }
    try {
        if (-not $state.IsWanted) {
            if (-not $succeeded) { Microsoft.PowerShell.Utility\Write-Error '' -ErrorAction Ignore }
            $line = & $editor
        }
        if ($state.IsWanted) { $line = __pty_fetch } elseif ($isOwn -and "$line".Trim()) { __pty_mark C $line }
    } finally {
        $state.HasEnded = $false
        if ($isOwn) { __pty_begin }
    }
    if ($line -ceq 'prompt') { $line += ' ' } # Or it would pass for PowerShell's own call.
    if ($null -ne $line) { $line } # Given none, PowerShell reads one by itself.
}

# The console's modes are the same for a password as for any question. So `Read-Host` and
# `Get-Credential` are wrapped, and tell the host which kind they ask.
function __pty_ask($kind, $question) {
    __pty_mark Q $kind
    try { & $question } finally { __pty_mark Q }
}

if (-not (__pty_function Read-Host)) {
    function global:Read-Host {
        # .ForwardHelpTargetName Microsoft.PowerShell.Utility\Read-Host
        param([Parameter(Position = 0, ValueFromRemainingArguments)] $Prompt, [switch] $AsSecureString, [switch] $MaskInput)
        $given, $kind = $PSBoundParameters, $(if ($AsSecureString -or $MaskInput) { 'password' } else { 'text' })
        __pty_ask $kind { Microsoft.PowerShell.Utility\Read-Host @given }
    }
}
# In 5.1 it opens a window.
if ($PSVersionTable.PSVersion.Major -gt 5 -and -not (__pty_function Get-Credential)) {
    function global:Get-Credential {
        # .ForwardHelpTargetName Microsoft.PowerShell.Security\Get-Credential
        $given = $args
        __pty_ask password { Microsoft.PowerShell.Security\Get-Credential @given }
    }
}

__pty_begin
__pty_come_before_prompt
Microsoft.PowerShell.Utility\Set-Alias PSConsoleHostReadLine __pty_read_line -Scope Global

__pty_pagers_on
if ($env:JUPYTER_PTY_PRIVATE -and (Microsoft.PowerShell.Core\Get-Module PSReadLine)) {
    PSReadLine\Set-PSReadLineOption -HistorySaveStyle SaveNothing
}
# The terminal's own variables win over the profile.
foreach ($name in -split $env:JUPYTER_PTY_AGAIN -ne '') {
    __pty_set $name (__pty_get "JUPYTER_PTY_AGAIN_$name")
    __pty_set "JUPYTER_PTY_AGAIN_$name"
}
$separator = [IO.Path]::PathSeparator
if ($env:JUPYTER_PTY_PATH_FIRST -and $env:JUPYTER_PTY_PATH_FIRST -cne "$env:PATH".Split($separator)[0]) {
    $env:PATH = $env:JUPYTER_PTY_PATH_FIRST + $separator + $env:PATH
}
foreach ($name in 'AGAIN', 'PATH_FIRST', 'NONCE', 'HOOKS') { __pty_set "JUPYTER_PTY_$name" }
# It differs in every shell that loads the hooks, which is how the host notices an `exec`.
$env:JUPYTER_PTY_SHELL_COUNT = 1 + $env:JUPYTER_PTY_SHELL_COUNT
