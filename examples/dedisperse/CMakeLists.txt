cmake_minimum_required(VERSION 3.25)
project(Dedisperse LANGUAGES CXX)

find_package(Ridgeline 0.1 REQUIRED)
ridgeline_add_plugin(dedisperse dedisperse.cpp)
