; Installs STPR for one user. build.py defines VERSION, SOURCE and OUTPUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
!include MUI2.nsh
!include LogicLib.nsh
!include WinMessages.nsh

; All that is installed lies in this folder, so removing it removes nothing of the user's.
!define RUNTIME "$INSTDIR\stpr-runtime"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\STPR"

Name "STPR"
BrandingText "STPR ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\STPR"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"

!define MUI_ICON "${SOURCE}\stpr.ico"
!define MUI_UNICON "${SOURCE}\stpr.ico"
!define MUI_FINISHPAGE_RUN "${RUNTIME}\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-m stpr_gui"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "STPR will be removed. Your files, kept copies and preferences stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${RUNTIME}\${PROGRAM}"
    ClearErrors
    FileOpen $0 "${RUNTIME}\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "STPR is running. Save your work and close it." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RemoveRuntime
  !insertmacro WaitUntilClosed pythonw.exe
  !insertmacro WaitUntilClosed python.exe
  nsExec::Exec '"${RUNTIME}\python.exe" "${RUNTIME}\user_path.py" remove'
  Pop $0
  RMDir /r "${RUNTIME}"
!macroend

!macro TellWindows
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)' ; file types have changed
!macroend

Section
  ; An older copy goes first, wherever it is.
  StrCpy $1 $INSTDIR
  ReadRegStr $2 HKCU "${ENTRY}" "InstallLocation"
  ${If} $2 != ""
  ${AndIf} $2 != $1
    StrCpy $INSTDIR $2
    !insertmacro RemoveRuntime
    Delete "$INSTDIR\Uninstall STPR.exe"
    RMDir $INSTDIR
    StrCpy $INSTDIR $1
  ${EndIf}
  !insertmacro RemoveRuntime

  SetOutPath "${RUNTIME}"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\Uninstall STPR.exe"

  DetailPrint "Preparing the first start"
  nsExec::Exec '"${RUNTIME}\python.exe" -c "import stpr_gui.cli.commands, stpr_gui.widgets.application, scipy.optimize"'
  Pop $0
  nsExec::Exec '"${RUNTIME}\python.exe" "${RUNTIME}\user_path.py" add'
  Pop $0

  SetOutPath $DOCUMENTS ; where the shortcut starts, and so where a first Save goes
  CreateShortcut "$SMPROGRAMS\STPR.lnk" "${RUNTIME}\pythonw.exe" "-m stpr_gui" "${RUNTIME}\stpr.ico"
  WriteRegStr HKCU "Software\Classes\.stpr" "" "STPR.Scene"
  WriteRegStr HKCU "Software\Classes\STPR.Scene" "" "STPR scene"
  WriteRegStr HKCU "Software\Classes\STPR.Scene\DefaultIcon" "" "${RUNTIME}\stpr.ico"
  WriteRegStr HKCU "Software\Classes\STPR.Scene\shell\open\command" "" '"${RUNTIME}\pythonw.exe" -m stpr_gui --desktop "%1"'

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "STPR"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${RUNTIME}\stpr.ico"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" $INSTDIR
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\Uninstall STPR.exe"'
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
  !insertmacro TellWindows
SectionEnd

Section Uninstall
  !insertmacro RemoveRuntime
  Delete "$INSTDIR\Uninstall STPR.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\STPR.lnk"
  DeleteRegKey HKCU "Software\Classes\.stpr"
  DeleteRegKey HKCU "Software\Classes\STPR.Scene"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro TellWindows
SectionEnd
