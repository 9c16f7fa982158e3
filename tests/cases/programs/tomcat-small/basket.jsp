<%@ page import="java.util.*" contentType="text/html;charset=UTF-8" %>
<jsp:useBean id="basket" class="java.util.TreeMap" scope="session"/>
<% basket.put(request.getParameter("item"), Integer.valueOf(request.getParameter("count"))); %>
<h1>${param.count} × ${param.item}, ${basket.size()} kinds, ${basket.values().stream().sum()} in all</h1>
<% for (Object line : basket.entrySet()) { %><li><%= line %></li><% } %>
