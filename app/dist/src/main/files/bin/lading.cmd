@echo off
rem Starts Lading. JAVA_HOME chooses the Java, and LADING_JAVA_OPTS adds to or overrides its options.
setlocal DisableDelayedExpansion
set "LIB_FOLDER=%~dp0..\lib"
set "JAVA_PROGRAM=java"
if defined JAVA_HOME set "JAVA_PROGRAM=%JAVA_HOME:"=%\bin\java"
"%JAVA_PROGRAM%" -XX:+IgnoreUnrecognizedVMOptions "@%LIB_FOLDER%\jvm.options" "@%LIB_FOLDER%\jvm-23.options" "-Dlading.plugins=%LIB_FOLDER%\plugins" %LADING_JAVA_OPTS% -cp "%LIB_FOLDER%\*" io.lading.cli.Launcher %*
exit /b %ERRORLEVEL%
