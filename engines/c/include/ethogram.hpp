// Ethogram's runtime for C++17. It needs neither exceptions nor RTTI.
//
// Each method calls the function of ethogram.h with the like name, which states its rules and its threads. A Cast, an
// Agent, a Team and a Crowd each own their handle, and can be moved and destroyed in any order.
#pragma once

#include "ethogram/agent.hpp"
#include "ethogram/body.hpp"
#include "ethogram/cast.hpp"
#include "ethogram/crowd.hpp"
#include "ethogram/result.hpp"
#include "ethogram/team.hpp"
#include "ethogram/value.hpp"
