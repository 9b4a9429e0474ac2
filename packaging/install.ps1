<#
.SYNOPSIS
Installs otolith on Windows, once its archive has matched its checksum.

.DESCRIPTION
The program goes to %LOCALAPPDATA%\Programs\otolith, which is added to your PATH, or to OTOLITH_INSTALL_DIR, which is not.

.PARAMETER Source
A folder or URL with SHA256SUMS and the archives.
#>
param([string]$Source)

$releasedAt = ''

function Copy-Released([string]$From, [string]$Name, [string]$To) {
    $file = Join-Path $To $Name
    if ($From -notmatch '://') {
        Copy-Item -LiteralPath (Join-Path $From $Name) -Destination $file
    } elseif (([uri]$From).Scheme -eq 'https' -or ([uri]$From).IsLoopback) {
        Invoke-WebRequest -UseBasicParsing -Uri "$($From.TrimEnd('/'))/$Name" -OutFile $file
    } else {
        # Whoever could change an archive on its way could change the checksums too.
        throw "$From is neither a folder, an https:// address nor one on this machine"
    }
    $file
}

function Get-Program([string]$From, [string]$Work) {
    $isArm = 'ARM64' -in $env:PROCESSOR_ARCHITECTURE, $env:PROCESSOR_ARCHITEW6432
    $platform = if ($isArm) { 'win32-arm64' } else { 'win32-x64' }
    $line = Select-String -LiteralPath (Copy-Released $From 'SHA256SUMS' $Work) `
        -Pattern "^([0-9a-f]{64}) [ *](otolith-[0-9a-z.-]+-$platform)\.zip$" | Select-Object -Last 1
    if (-not $line) { throw "$From has no archive for $platform" }
    $checksum, $name = $line.Matches[0].Groups[1, 2].Value
    $archive = Copy-Released $From "$name.zip" $Work
    if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $checksum) {
        throw "$name.zip doesn't match its checksum, so nothing was installed"
    }
    Expand-Archive -LiteralPath $archive -DestinationPath $Work
    Join-Path (Join-Path $Work $name) 'otolith.exe'
}

# Windows lets a running program be renamed, but neither replaced nor deleted.
function Move-Program([string]$Program, [string]$Folder) {
    $installed = Join-Path $Folder 'otolith.exe'
    $null = New-Item -ItemType Directory -Force -Path $Folder
    Move-Item -LiteralPath $Program -Destination "$installed.new" -Force
    if (Test-Path -LiteralPath $installed) {
        Move-Item -LiteralPath $installed -Destination "$installed.$([guid]::NewGuid()).old"
    }
    Move-Item -LiteralPath "$installed.new" -Destination $installed
    Get-ChildItem -LiteralPath $Folder -Filter 'otolith.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
    $installed
}

function Add-ToPath([string]$Folder) {
    # Through the registry, so that entries such as %USERPROFILE%\bin stay as they are written.
    $path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    if ($Folder -in $path.Split(';')) { return }
    Set-ItemProperty 'HKCU:\Environment' 'Path' "$path;$Folder".TrimStart(';') -Type ExpandString
    # Any change made this way has Windows announce the environment anew.
    [Environment]::SetEnvironmentVariable('OTOLITH_INSTALLING', [NullString]::Value, 'User')
}

function Install-Otolith([string]$From) {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    $folder = $env:OTOLITH_INSTALL_DIR
    if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA 'Programs\otolith' }
    $work = Join-Path ([IO.Path]::GetTempPath()) "otolith-$([guid]::NewGuid())"
    $null = New-Item -ItemType Directory -Path $work
    try {
        $installed = Move-Program (Get-Program $From $work) $folder
    } finally {
        Remove-Item -LiteralPath $work -Recurse -Force
    }
    if (-not $env:OTOLITH_INSTALL_DIR) { Add-ToPath $folder }
    "Installed $installed. Next, in a new terminal, run: otolith setup"
}

Install-Otolith ($Source, $releasedAt, $PSScriptRoot, '.' | Where-Object { $_ } | Select-Object -First 1)
