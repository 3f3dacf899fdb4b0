// Plain sets as portable bytes, written without the engine's help, and damage to such bytes.
#pragma once

#include "unit/sets.h"

namespace rb::test {

// Which containers are written as runs. Other writers need not choose the smallest form.
enum class Form { Smallest, NoRuns, AllRuns, Alternating };

constexpr Form kForms[] = {Form::Smallest, Form::NoRuns, Form::AllRuns, Form::Alternating};

ByteString encode(const Set& set, Width width, Form form = Form::Smallest);

// Cuts the bytes short, adds to them or changes a few, mostly near the start.
void damage(Random& random, ByteString& bytes);

// The bytes that a Container of this kind views, whether or not the format would choose it.
ByteString encode_container(std::span<const Member> members, Kind kind);

}  // namespace rb::test
