package classfile

import "strings"

// JavaName returns an internal name with dots, as Class.getName does.
func JavaName(internal string) string { return strings.ReplaceAll(internal, "/", ".") }

// JavaType spells a field or return descriptor as source does: "java.lang.String[]".
func JavaType(descriptor string) string {
	dimensions := Dimensions(descriptor)
	element := descriptor[dimensions:]
	name := KindOf(element).String()
	if element[0] == 'L' {
		name = JavaName(ClassNameOf(element))
	}
	return name + strings.Repeat("[]", dimensions)
}

// JavaParams spells a method descriptor's parameters: "int, java.lang.String".
func JavaParams(descriptor string) string {
	var types []string
	for param := range Params(descriptor) {
		types = append(types, JavaType(param))
	}
	return strings.Join(types, ", ")
}

// JavaMethod spells a method as linkage errors do: "int java.lang.String.indexOf(int, int)".
// The class is an internal name, or "" to leave it out.
func JavaMethod(class, name, descriptor string) string {
	if class != "" {
		name = JavaName(class) + "." + name
	}
	return JavaType(Result(descriptor)) + " " + name + "(" + JavaParams(descriptor) + ")"
}
