// The JDK's commands other than `java`. Each is a Java program, which the launcher runs when it is
// started under that name.
#pragma once

#include <array>
#include <string_view>

namespace breve::runtime {

struct JdkTool {
  std::string_view name;
  const char* mainClass;  // module/class
  // Set for a tool that loads users' classes or plug-ins, which may need any module.
  bool needsAllModules = false;
};

inline constexpr std::array kJdkTools = {
    JdkTool{"jar", "jdk.jartool/sun.tools.jar.Main"},
    JdkTool{"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main"},
    JdkTool{"javac", "jdk.compiler/com.sun.tools.javac.Main", true},
    JdkTool{"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", true},
    JdkTool{"javap", "jdk.jdeps/com.sun.tools.javap.Main"},
    JdkTool{"jcmd", "jdk.jcmd/sun.tools.jcmd.JCmd"},
    JdkTool{"jdb", "jdk.jdi/com.sun.tools.example.debug.tty.TTY"},
    JdkTool{"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main"},
    JdkTool{"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main"},
    JdkTool{"jfr", "jdk.jfr/jdk.jfr.internal.tool.Main"},
    JdkTool{"jimage", "jdk.jlink/jdk.tools.jimage.Main"},
    JdkTool{"jinfo", "jdk.jcmd/sun.tools.jinfo.JInfo"},
    JdkTool{"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", true},
    JdkTool{"jmap", "jdk.jcmd/sun.tools.jmap.JMap"},
    JdkTool{"jmod", "jdk.jlink/jdk.tools.jmod.Main"},
    JdkTool{"jpackage", "jdk.jpackage/jdk.jpackage.main.Main"},
    JdkTool{"jps", "jdk.jcmd/sun.tools.jps.Jps"},
    JdkTool{"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", true},
    JdkTool{"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider"},
    JdkTool{"jstack", "jdk.jcmd/sun.tools.jstack.JStack"},
    JdkTool{"jstat", "jdk.jcmd/sun.tools.jstat.Jstat"},
    JdkTool{"keytool", "java.base/sun.security.tools.keytool.Main"},
    JdkTool{"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl"},
    JdkTool{"serialver", "jdk.compiler/sun.tools.serialver.SerialVer"},
};

}  // namespace breve::runtime
